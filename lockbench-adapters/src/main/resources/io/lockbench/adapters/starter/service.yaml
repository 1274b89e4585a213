# The requests are real, so use a test deployment. Every key is described in docs/your-service.md.
service:
  REQUEST

  # What each response means. Any other response counts as a failure.
  outcomes:
    placed: [200, 201, 202, 204]
    rejected: [409] # A correct refusal. To match a body: [409, {status: 200, contains: already}]

  # A reset restores the data before each trial. With one, raise repeats.
  # reset: {method: POST, path: /test/reset}

  # Without checks, the run measures only speed. Each row that a check returns is a violation.
  # lockbench_history has one row per request, with its status and parameters.
  # checks:
  #   one winner per seat: >-
  #     SELECT seat FROM lockbench_history WHERE status = 'placed' GROUP BY seat HAVING COUNT(*) > 1

# Every request is the same until it uses a parameter, as in body: '{"seat": ${seat}}'.
# ${order} and ${uuid} are unique to each request; use one for an id or an idempotency key.
# parameters:
#   seat: {range: [1, 5]}

storm: {orders: 20, writers: 10} # 20 requests, 10 at a time
repeats: 1
warmup: 0s
