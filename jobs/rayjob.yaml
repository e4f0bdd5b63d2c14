# Audits a dataset on Kubernetes with KubeRay 1.6 or later. Set the image (built from the Dockerfile),
# the source, the lake, and a service account that may read the one and write the other. Then:
#
#   kubectl create -f jobs/rayjob.yaml
apiVersion: ray.io/v1
kind: RayJob
metadata:
  generateName: rayqc-
spec:
  entrypoint: rayqc check s3://my-bucket/my-dataset --lake s3://my-bucket/lake --address auto --fail-on never
  # A new attempt resumes from the lake.
  backoffLimit: 2
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    rayVersion: "2.61.0"
    enableInTreeAutoscaling: true
    authOptions:
      mode: token
    headGroupSpec:
      # The head plans and judges, and decodes nothing.
      rayStartParams: {num-cpus: "0", disable-usage-stats: "true"}
      template:
        spec:
          serviceAccountName: rayqc
          containers:
            - name: head
              image: &image rayqc:latest
              resources:
                limits: {cpu: "4", memory: 16Gi}
    workerGroupSpecs:
      - groupName: workers
        minReplicas: 0
        maxReplicas: 64
        rayStartParams: {}
        template:
          spec:
            serviceAccountName: rayqc
            containers:
              - name: worker
                image: *image
                resources:
                  # One actor a core, under 500 MB each, and room for Ray.
                  limits: {cpu: "16", memory: 16Gi}
