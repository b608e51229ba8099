server: {featureGates: [MutatingAdmissionPolicy]}
policy: &policy
  kind: MutatingAdmissionPolicy
  metadata.name: p
  spec.reinvocationPolicy: Never
  spec.matchConstraints.resourceRules: [{apiGroups: ["", apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods, deployments]}]
binding: &binding {kind: MutatingAdmissionPolicyBinding, metadata.name: b, spec.policyName: p}
base: {kind: Pod, metadata.name: web, spec.automountServiceAccountToken: false, spec.containers: [{name: app, image: "app:1"}]}
cases:
  label:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{metadata: Object.metadata{labels: {'team': 'a'}}}"}}
      - *binding
    create: {metadata.labels: {team: b, app: web}}
  sidecar beside an init container:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{initContainers: [Object.spec.initContainers{name: 'mesh', image: 'mesh:1', restartPolicy: 'Always'}]}}"}}
      - *binding
    create: {spec.initContainers: [{name: init, image: "i:1"}]}
  container added:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{containers: [Object.spec.containers{name: 'log', image: 'log'}]}}"}}
      - *binding
  every container changed:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{containers: object.spec.containers.map(c, Object.spec.containers{name: c.name, resources: Object.spec.containers.resources{limits: {'cpu': '1000m'}}, env: [Object.spec.containers.env{name: 'A', value: c.name}]})}}"}}
      - *binding
    create: {spec.containers.0.env: [{name: B, value: b}]}
  sidecar gets the range and the token:
    given:
      - {kind: LimitRange, metadata.name: r, spec.limits: [{type: Container, default: {cpu: "1"}}]}
      - <<: *policy
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{initContainers: [Object.spec.initContainers{name: 'mesh', image: 'mesh:1', restartPolicy: 'Always'}]}}"}}
      - *binding
    create: {spec.automountServiceAccountToken: true}
  atomic list:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{tolerations: [Object.spec.tolerations{key: 'a', operator: 'Exists'}]}}"}}
      - *binding
  atomic map:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{nodeSelector: {'pool': 'a'}}}"}}
      - *binding
  toleration appended:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/tolerations/-', value: Object.spec.tolerations{key: 'a', operator: 'Exists'}}]"}}
      - *binding
  escaped key:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/metadata/labels/' + jsonpatch.escapeKey('example.com/team'), value: 'a'}]"}}
      - *binding
    create: {metadata.labels: {app: web}}
  add under a missing map:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/nodeSelector/pool', value: 'a'}]"}}
      - *binding
  remove what is absent:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'remove', path: '/spec/hostname'}]"}}
      - *binding
  replace what is absent:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'replace', path: '/spec/hostname', value: 'a'}]"}}
      - *binding
  test fails:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/hostname', value: 'a'}, JSONPatch{op: 'test', path: '/spec/restartPolicy', value: 'Never'}]"}}
      - *binding
  test of what is absent:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'test', path: '/spec/subdomain', value: 'a'}, JSONPatch{op: 'add', path: '/spec/hostname', value: 'a'}]"}}
      - *binding
  unknown field patched:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/colour', value: 'red'}]"}}
      - *binding
  unknown field patched though failures are ignored:
    given:
      - <<: *policy
        spec.failurePolicy: Ignore
        spec.mutations:
          - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/colour', value: 'red'}]"}}
      - *binding
  unknown field applied:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{colour: 'red'}}"}}
      - *binding
  wrong type:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/hostname', value: 1}]"}}
      - *binding
  result is invalid:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'replace', path: '/spec/containers/0/name', value: 'A_B'}]"}}
      - *binding
  expression errs:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{metadata: Object.metadata{labels: {'team': object.metadata.labels.owner}}}"}}
      - *binding
  error ignored and the next runs:
    given:
      - <<: *policy
        spec.failurePolicy: Ignore
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{metadata: Object.metadata{labels: {'team': object.metadata.labels.owner}}}"}}
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{initContainers: [Object.spec.initContainers{name: 'mesh', image: 'mesh:1', restartPolicy: 'Always'}]}}"}}
      - *binding
  second mutation sees the first:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{metadata: Object.metadata{labels: {'team': 'a'}}}"}}
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{metadata: Object.metadata{annotations: {'seen': object.metadata.labels.team}}}"}}
      - *binding
  variable after a mutation:
    given:
      - <<: *policy
        spec.variables: [{name: team, expression: "object.metadata.?labels.team.orValue('none')"}]
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{metadata: Object.metadata{labels: {'team': variables.team + 'x'}}}"}}
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{metadata: Object.metadata{labels: {'team': variables.team + 'y'}}}"}}
      - *binding
  condition false:
    given:
      - <<: *policy
        spec.matchConditions: [{name: c, expression: "has(object.spec.hostname)"}]
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{initContainers: [Object.spec.initContainers{name: 'mesh', image: 'mesh:1', restartPolicy: 'Always'}]}}"}}
      - *binding
  condition errs:
    given:
      - <<: *policy
        spec.matchConditions: [{name: c, expression: "object.spec.hostname == ''"}]
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{initContainers: [Object.spec.initContainers{name: 'mesh', image: 'mesh:1', restartPolicy: 'Always'}]}}"}}
      - *binding
  reinvoked after its own change:
    given:
      - <<: *policy
        spec.reinvocationPolicy: IfNeeded
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{metadata: Object.metadata{labels: {'team': object.metadata.?labels.team.orValue('') + 'x'}}}"}}
      - *binding
  priority class set:
    given:
      - {kind: PriorityClass, metadata.name: high, value: 100}
      - <<: *policy
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{priorityClassName: 'high'}}"}}
      - *binding
  namespace read:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{metadata: Object.metadata{labels: {'team': namespaceObject.metadata.labels.team}}}"}}
      - *binding
    namespace: {team: a}
  parameters:
    given:
      - {kind: ConfigMap, metadata.name: given, data: {team: a}}
      - <<: *policy
        spec.paramKind: {apiVersion: v1, kind: ConfigMap}
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{metadata: Object.metadata{labels: {'team': params.data.team}}}"}}
      - &named {<<: *binding, spec.paramRef: {name: given, parameterNotFoundAction: Deny}}
  parameters missing:
    given:
      - <<: *policy
        spec.paramKind: {apiVersion: v1, kind: ConfigMap}
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{metadata: Object.metadata{labels: {'team': params.data.team}}}"}}
      - *named
  on update:
    given:
      - <<: *policy
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{metadata: Object.metadata{labels: {'team': request.operation}}}"}}
      - *binding
    update: {metadata.annotations: {a: b}}
---
base:
  kind: Deployment
  metadata.name: web
  spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "app:1"}]}}}
cases:
  reinvoked after its own change:
    given:
      - kind: MutatingAdmissionPolicy
        metadata.name: p
        spec.matchConstraints.resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
        spec.reinvocationPolicy: IfNeeded
        spec.mutations:
          - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{metadata: Object.metadata{labels: {'team': object.metadata.?labels.team.orValue('') + 'x'}}}"}}
      - {kind: MutatingAdmissionPolicyBinding, metadata.name: b, spec.policyName: p}
