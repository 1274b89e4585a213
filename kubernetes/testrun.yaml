# One trial's load, split over two k6 pods by k6-operator. See docs/scaling.md for the steps around it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: lockbench-results
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 5Gi}
---
apiVersion: k6.io/v1alpha1
kind: TestRun
metadata:
  name: lockbench
spec:
  parallelism: 2
  script:
    configMap: {name: lockbench-script, file: archive.tar}
  arguments: --no-usage-report --include-system-env-vars --out json=/results/$(POD).json.gz
  runner:
    # The version that the scripts are tested with. The operator's default is "latest".
    image: grafana/k6:1.2.3
    # The image runs as user and group 12345, and must be able to write to the volume.
    securityContext: {fsGroup: 12345}
    env:
      - {name: PHASE, value: load}
      - {name: INSTANCES, value: "2"}
      - {name: LOCKBENCH_URL, value: "http://lockbench:8080"}
      - name: SHOP_ID
        valueFrom:
          configMapKeyRef: {name: lockbench-script, key: shop}
      - name: START_AT
        valueFrom:
          configMapKeyRef: {name: lockbench-script, key: start}
      - name: LOCKBENCH_TOKEN
        valueFrom:
          secretKeyRef: {name: lockbench, key: LOCKBENCH_TOKEN}
      - name: POD
        valueFrom:
          fieldRef: {fieldPath: metadata.name}
    volumes:
      - name: results
        persistentVolumeClaim: {claimName: lockbench-results}
    volumeMounts:
      - {name: results, mountPath: /results}
