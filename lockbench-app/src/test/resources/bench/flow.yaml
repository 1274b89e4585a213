# The same flow as flow.js. The benchmark sets the URL and the duration.
service:
  url: http://127.0.0.1:1
  headers: {Authorization: 'Bearer ${user.token}'}
  outcomes: {placed: [200]}
parameters:
  user: {csv: users.csv, pick: random}
operations:
  checkout:
    steps:
      - {path: /holds, body: '{"user": ${user.id}}', capture: {hold_id: /id}}
      - {path: '/holds/${hold_id}/payments', body: '{"order": ${order}}'}
      - {method: GET, path: '/holds/${hold_id}'}
storm: {writers: 64, duration: 1s}
