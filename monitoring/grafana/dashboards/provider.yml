apiVersion: 1
providers:
  - name: LockBench
    type: file
    options:
      path: /etc/grafana/provisioning/dashboards
