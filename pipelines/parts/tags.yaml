# The stages that tag GPU work with its step, class and layer.
format: 1

stages:
  - [kern-steps]
  - [kern-class]
  - [kern-layers]
