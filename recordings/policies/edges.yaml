# Corners of the language and of matching. The README explains the format.

- {name: namespace-in-condition, expression: "false", policy: {matchConditions: [{name: ns, expression: "namespaceObject.metadata.name != ''"}]}, pod: {}}
- name: variable-in-condition
  expression: "false"
  policy: {variables: [{name: v, expression: "true"}], matchConditions: [{name: v, expression: "object.metadata.name != ''"}]}
  pod: {}
- name: variable-errs
  policy: {variables: [{name: team, expression: object.metadata.labels.team}], validations: [{expression: "variables.team != ''"}]}
  pod: {}
- name: two-conditions-err
  expression: "true"
  policy: {matchConditions: [{name: a, expression: "object.metadata.labels.a == ''"}, {name: b, expression: "object.spec.hostname == ''"}]}
  pod: {}
- {name: condition-errs-warn, expression: "true", policy: {matchConditions: [{name: a, expression: "object.spec.hostname == ''"}]}, binding: {validationActions: [Warn]}, pod: {}}
- {name: empty-resources, expression: "has(object.spec.containers[0].resources) && has(object.status) && object.status.phase == 'Pending'", pod: {}}
- {name: template-timestamp, expression: "!has(object.spec.template.metadata.creationTimestamp) && object.status == {}", deployment: {}}
- {name: index-past-end, expression: "object.spec.containers[1].name == ''", pod: {}}
- {name: select-on-null, expression: "oldObject.spec.replicas == 1", deployment: {}}
- {name: has-on-null, expression: "!has(oldObject.spec)", deployment: {}}
- {name: optional-on-null, expression: "oldObject.?spec.?replicas.orValue(0) == 0", deployment: {}}
- {name: string-against-number, expression: "object.metadata.name > 1", pod: {}}
- {name: unequal-types, expression: "object.metadata.name != 1 && object.spec.priority == 0.0 && object.spec.priority in [0.0]", pod: {}}
- {name: bad-quantity, expression: "quantity(object.metadata.name).isInteger()", pod: {}}
- {name: whole-millis, expression: "quantity('1000m').isInteger()", pod: {}}
- {name: whole-fraction, expression: "quantity('1.5Gi').isInteger()", pod: {}}
- {name: whole-decimal, expression: "quantity('1.5k').isInteger() && quantity('2Gi').isInteger()", pod: {}}
- {name: large-float, policy: {validations: [{expression: "false", messageExpression: "'%.2f %s %s %s %e'.format([12345.678, 1.5, {'a': 1}, [1.5], 1234.5])"}]}, pod: {}}
- {name: number-as-text, policy: {validations: [{expression: "false", messageExpression: "string(2.0) + ' ' + string(0.5) + ' ' + string(duration('90m'))"}]}, pod: {}}
- {name: optional-ends, expression: "object.spec.containers.map(c, c.name).exists(n, n == 'app') && optional.of(1).optFlatMap(x, optional.of(x + 1)).value() == 2", pod: {}}
- {name: map-filter, expression: "object.metadata.labels.filter(k, k.startsWith('a')) == ['a'] && size(object.metadata.labels) == 2 && object.metadata.labels.existsOne(k, v, v == 'y')", pod: {metadata: {labels: {a: x, b: "y"}}}}
- {name: error-in-all-absorbed, expression: "object.spec.containers.all(c, c.resources.limits.cpu == '1')", pod: {spec: {containers: [{name: a, image: a}, {name: b, image: b, resources: {limits: {cpu: 2}}}]}}}
- name: too-costly
  expression: "[[0,1,2,3,4,5,6,7,8,9]].all(l, l.all(a, l.all(b, l.all(c, l.all(d, l.all(e, l.all(f, a + f >= 0)))))))"
  pod: {}
- name: costly-enough
  expression: "[[0,1,2,3,4,5,6,7,8,9]].all(l, l.all(a, l.all(b, l.all(c, l.all(d, l.all(e, a + e >= 0))))))"
  pod: {}
- {name: other-version, expression: "false", policy: {matchConstraints: {matchPolicy: Exact, resourceRules: [{apiGroups: [apps], apiVersions: [v1beta1], operations: [CREATE], resources: [deployments]}]}}, deployment: {}}
- {name: too-large, policy: {validations: [{expression: "false", reason: RequestEntityTooLarge}]}, pod: {}}
- {name: no-sort, expression: "[2, 1].sort() == [1, 2]", pod: {}}
- {name: no-mixed-list, expression: "size([1, 'a']) == 2", pod: {}}
- {name: no-bind, expression: "cel.bind(x, 1, x == 1)", pod: {}}
- {name: not-a-test, expression: "'yes'", pod: {}}
- {name: variables-in-list, policy: {variables: [{name: a, expression: "'a'"}], validations: [{expression: "'a' in [variables.a, 'b']"}]}, pod: {}}
- {name: request-in-list, expression: "'a' in [request.namespace, 'a']", pod: {}}
- {name: sum-in-list, expression: "3 in [[1, 2].sum(), 4]", pod: {}}
- {name: object-in-list, expression: "'a' in [object.metadata.name, 'a']", pod: {}}
- {name: object-last-in-list, expression: "'a' in ['a', object.metadata.name]", pod: {}}
- {name: objects-in-list, expression: "'subject' in [object.metadata.name, object.metadata.namespace]", pod: {}}
- {name: object-in-map, expression: "size({'a': 'a', 'b': object.metadata.name}) == 2", pod: {}}
- {name: object-key-in-map, expression: "size({'a': 1, object.metadata.name: 1}) == 2", pod: {}}
- {name: converted-in-list, expression: "'a' in [string(object.metadata.name), 'a', object.metadata.name + 'a']", pod: {}}
- {name: dyn-in-list, expression: "size([dyn(1), object.metadata.name]) == 2", pod: {}}
- {name: nested-in-list, expression: "size([[object.metadata.name], ['a']]) == 2", pod: {}}
- {name: empty-in-list, expression: "size([[], ['a']]) == 2", pod: {}}
- {name: optional-in-list, expression: "size([?object.spec.?hostname, 'a']) == 1", pod: {}}
- {name: namespace-in-list, expression: "'a' in [namespaceObject.metadata.name, 'a']", pod: {}}
- {name: loop-in-list, expression: "object.spec.containers.all(c, c.name in [c.image, 'app'])", pod: {}}
- {name: mixed-beside-format, expression: "'%s %d'.format(['a', 1]) != '' && size([1, 'a']) == 2", pod: {}}
- {name: mixed-in-format, expression: "'%s %s'.format([object.metadata.name, [1, 'a']]) != ''", pod: {}}
- {name: request-beside-object, expression: "'a' in [request.namespace, object.metadata.name]", pod: {}}
- {name: dyn-variable-in-list, policy: {variables: [{name: a, expression: object.metadata.name}], validations: [{expression: "'a' in [variables.a, 'a']"}]}, pod: {}}
- {name: variable-beside-object, policy: {variables: [{name: a, expression: object.metadata.name}], validations: [{expression: "'subject' in [variables.a, object.kind]"}]}, pod: {}}
