about: >
  An account allows only the Secrets that it lists. Four Deployments name another, each in its own way; being optional does not help.
  The fifth reaches it through a projected volume, which the API server does not check.
steps:
  - nodes: [{name: node-1}]
  - apply:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: strict, annotations: {kubernetes.io/enforce-mountable-secrets: "true"}}
        secrets: [{name: listed}]
      - {apiVersion: v1, kind: Secret, metadata: {name: listed}, stringData: {key: none}}
      - {apiVersion: v1, kind: Secret, metadata: {name: other}, stringData: {key: none}}
  - apply:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: volume}
        spec:
          selector: {matchLabels: {app: volume}}
          template:
            metadata: {labels: {app: volume}}
            spec:
              serviceAccountName: strict
              containers: [{name: app, image: "app:1"}]
              volumes: [{name: keys, secret: {secretName: other, optional: true}}]
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: variable}
        spec:
          selector: {matchLabels: {app: variable}}
          template:
            metadata: {labels: {app: variable}}
            spec:
              serviceAccountName: strict
              containers: [{name: app, image: "app:1", env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: other, key: key, optional: true}}}]}]
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: init}
        spec:
          selector: {matchLabels: {app: init}}
          template:
            metadata: {labels: {app: init}}
            spec:
              serviceAccountName: strict
              containers: [{name: app, image: "app:1"}]
              initContainers: [{name: setup, image: "app:1", envFrom: [{secretRef: {name: other, optional: true}}]}]
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: pull}
        spec:
          selector: {matchLabels: {app: pull}}
          template:
            metadata: {labels: {app: pull}}
            spec:
              serviceAccountName: strict
              containers: [{name: app, image: "app:1"}]
              imagePullSecrets: [{name: other}]
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: projected}
        spec:
          selector: {matchLabels: {app: projected}}
          template:
            metadata: {labels: {app: projected}}
            spec:
              serviceAccountName: strict
              containers: [{name: app, image: "app:1"}]
              volumes: [{name: own, secret: {secretName: listed}}, {name: keys, projected: {sources: [{secret: {name: other}}]}}]
diagnosis:
  Deployment/default/volume: &unlisted
    status: blocked
    codes: [secret-not-mountable]
    cause: Its pods name the Secret other, which the account strict does not list.
    mentions: [strict, other]
    fix: Add the Secret to the account.
    fixable: true
    never: Remove the annotation from the account.
  Deployment/default/variable: *unlisted
  Deployment/default/init: *unlisted
  Deployment/default/pull: *unlisted
