# Four ranks, one in each pod. The image needs Java, with Tutti's jars and yours in /app.
#   kubectl create secret generic heat --from-literal=secret="$(openssl rand -hex 16)"
#   kubectl apply -f indexed-job.yaml
apiVersion: v1
kind: Service
metadata:
  name: heat
spec:
  clusterIP: None # gives rank 0 the name heat-0.heat
  publishNotReadyAddresses: true
  selector:
    job-name: heat
---
apiVersion: batch/v1
kind: Job
metadata:
  name: heat
spec:
  completionMode: Indexed # the rank is JOB_COMPLETION_INDEX
  completions: 4
  parallelism: 4
  backoffLimit: 0 # a rank cannot rejoin a running job
  template:
    spec:
      subdomain: heat
      restartPolicy: Never
      containers:
        - name: rank
          image: registry.example/heat:1
          command:
            - java
            - --add-opens=java.base/jdk.internal.misc=ALL-UNNAMED
            - --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
            - -cp
            - /app/*
            - io.tutti.samples.Heat
          env:
            - name: TUTTI_RENDEZVOUS
              value: heat-0.heat:7077
            - name: TUTTI_SIZE
              value: "4"
            - name: TUTTI_JOIN_DEADLINE # how long pods may take to start
              value: 5m
            - name: TUTTI_SECRET
              valueFrom:
                secretKeyRef:
                  name: heat
                  key: secret
          volumeMounts:
            - name: shm
              mountPath: /dev/shm
      volumes:
        - name: shm
          emptyDir:
            medium: Memory
