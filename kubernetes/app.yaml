# Two instances on shared servers. The Secret "lockbench" holds LOCKBENCH_TOKEN, LOCKBENCH_REDIS_URL, and
# LOCKBENCH_MYSQL_URL, LOCKBENCH_POSTGRESQL_URL or both. See docs/scaling.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: lockbench
spec:
  replicas: 2
  selector:
    matchLabels: {app: lockbench}
  template:
    metadata:
      labels: {app: lockbench}
    spec:
      # Kubernetes would otherwise add LOCKBENCH_* variables of its own for the Service.
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true}
      containers:
        - name: app
          image: lockbench:0.1.0 # Built from the Dockerfile.
          args: [serve, --host, 0.0.0.0]
          envFrom:
            - secretRef: {name: lockbench}
          ports:
            - containerPort: 8080
          readinessProbe:
            httpGet: {path: /actuator/health, port: 8080}
          resources:
            # No CPU limit: throttling would show as latency.
            requests: {cpu: "2", memory: 2Gi}
            limits: {memory: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: lockbench
spec:
  selector: {app: lockbench}
  ports:
    - port: 8080
