package: client
generate:
  models: true
  client: true
output-options:
  # Without it, a PATCH field that is left unset would be sent as null, and clear the value.
  nullable-type: true
  # ImportEvent is only named inside a stream.
  skip-prune: true
  name-normalizer: ToCamelCaseWithInitialisms
compatibility:
  # Otherwise a new enum could rename the constants of an old one.
  always-prefix-enum-values: true
