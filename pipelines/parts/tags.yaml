# The stages that tag GPU work with its step, class and layer.
format: 1

stages:
  - [kern-steps, {forward: [step, step-rules]}]
  - [kern-class, {forward: rules}]
  - [kern-layers]
