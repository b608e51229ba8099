name: berth
version: 0.1.0
usage: say what an install or an upgrade would do, without doing it
description: Plays `helm install` or `helm upgrade` on a copy of the cluster, and says what would be stuck.
platformCommand:
  - command: ${HELM_PLUGIN_DIR}/helm-berth
