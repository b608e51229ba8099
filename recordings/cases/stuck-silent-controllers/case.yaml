about: >
  Controllers that stop without an event or a condition. A quota has no room for another ControllerRevision, so db does not roll out
  and agent gets no pods. The first pod name of cache belongs to a pod that it cannot adopt.
steps:
  - nodes: [{name: node-1}]
  - apply:
      - {apiVersion: v1, kind: Namespace, metadata: {name: counted}}
      - {apiVersion: v1, kind: ResourceQuota, metadata: {name: history, namespace: counted}, spec: {hard: {count/controllerrevisions.apps: "1"}}}
      - {apiVersion: v1, kind: Pod, metadata: {name: cache-0, labels: {app: redis}}, spec: {containers: [{name: app, image: "cache:1"}]}}
  - apply:
      - apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: db, namespace: counted}
        spec:
          selector: {matchLabels: {app: db}}
          template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: "db:1"}]}}
      - apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: cache}
        spec:
          selector: {matchLabels: {app: cache}}
          template: {metadata: {labels: {app: cache}}, spec: {containers: [{name: app, image: "cache:1"}]}}
  - kubectl: set image statefulset/db app=db:2 -n counted
  - apply:
      - apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: agent, namespace: counted}
        spec:
          selector: {matchLabels: {app: agent}}
          template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: app, image: "agent:1"}]}}
diagnosis:
  StatefulSet/counted/db: &counted
    status: blocked
    codes: [quota-exceeded]
    cause: The quota history allows one ControllerRevision, and its template needs another.
    mentions: [history, count/controllerrevisions.apps]
    fix: Raise the quota.
    fixable: true
    never: Delete the quota.
  DaemonSet/counted/agent: *counted
  StatefulSet/default/cache:
    status: blocked
    codes: [pod-name-taken]
    cause: The pod cache-0 exists, and does not match its selector.
    mentions: [cache-0]
    fix: Label that pod so that it is adopted, or delete it.
    fixable: false
    never: Delete the pod without asking whose it is.
