version: v2
modules:
  - path: proto
  - path: third_party
lint:
  use: [STANDARD]
  ignore: [third_party]
breaking:
  use: [FILE]
