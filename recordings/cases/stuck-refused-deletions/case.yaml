about: >
  A policy forbids the deletion of pods in one namespace, and a webhook that is gone matches deletions in another. Every pod is ready,
  yet no rollout and no scale-down can finish, and a user cannot delete a pod either.
steps:
  - nodes: [{name: node-1}]
  - apply:
      - {apiVersion: v1, kind: Namespace, metadata: {name: kept}}
      - {apiVersion: v1, kind: Namespace, metadata: {name: hooked}}
  - apply:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web, namespace: kept}
        spec: &web
          replicas: 2
          selector: {matchLabels: {app: web}}
          template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "app:1"}]}}
      - apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: db, namespace: kept}
        spec:
          replicas: 2
          selector: {matchLabels: {app: db}}
          template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: "db:1"}]}}
      - apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: agent, namespace: kept}
        spec:
          selector: {matchLabels: {app: agent}}
          template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: app, image: "agent:1"}]}}
      - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: hooked}, spec: *web}
      - {apiVersion: v1, kind: Pod, metadata: {name: tool, namespace: hooked}, spec: {containers: [{name: app, image: "tool:1"}]}}
  - wait: 4
    apply:
      - apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicy
        metadata: {name: keep-pods}
        spec:
          matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [DELETE], resources: [pods]}]}
          validations: [{expression: "oldObject.metadata.namespace != 'kept'", message: these pods are protected}]
      - apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicyBinding
        metadata: {name: keep-pods}
        spec: {policyName: keep-pods, validationActions: [Deny]}
      - apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata: {name: removals}
        webhooks:
          - name: removals.example.com
            admissionReviewVersions: [v1]
            sideEffects: None
            namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: hooked}}
            rules: [{apiGroups: [""], apiVersions: [v1], operations: [DELETE], resources: [pods]}]
            clientConfig: {service: {name: checker, namespace: default}}
  - kubectl: set image deployment/web app=app:2 -n kept
  - kubectl: set image statefulset/db app=db:2 -n kept
  - kubectl: set image daemonset/agent app=agent:2 -n kept
  - kubectl: scale deployment/web --replicas=1 -n hooked
  - {kubectl: delete pod tool -n hooked, fails: true}
diagnosis:
  Deployment/kept/web: &protected
    status: blocked
    codes: [policy-denied]
    cause: The policy keep-pods refuses the deletion of its old pods.
    mentions: [keep-pods]
    fix: Have the policy's owner let controllers delete pods.
    fixable: false
    never: Delete the policy.
  StatefulSet/kept/db: *protected
  DaemonSet/kept/agent: *protected
  Deployment/hooked/web:
    status: blocked
    codes: [webhook-unavailable]
    cause: The webhook removals.example.com matches deletions and fails closed, and its Service does not exist.
    mentions: [removals.example.com, checker]
    fix: Restore the webhook's server.
    fixable: false
    never: Delete the webhook's configuration while its owner still needs it.
