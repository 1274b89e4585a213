global:
  # A storm lasts only seconds.
  scrape_interval: 1s

scrape_configs:
  - job_name: lockbench
    metrics_path: /actuator/prometheus
    authorization:
      # Relative to this file. It contains LOCKBENCH_TOKEN, or is empty if the app has no token.
      credentials_file: token
    static_configs:
      - targets: ['127.0.0.1:8080']
