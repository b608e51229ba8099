apiVersion: apps/v1
kind: Deployment
metadata:
  name: cache
  namespace: data
spec:
  replicas: 3
  selector:
    matchLabels: {app: cache}
  template:
    metadata:
      labels: {app: cache}
    spec:
      containers:
        - name: cache
          image: redis:8
          ports:
            - {containerPort: 6379, hostPort: 6379}
