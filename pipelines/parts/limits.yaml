# The programs that are given --memory, --threads and --quiet, in whichever stage they run.
format: 1

extras:
  - to: [prof-decode, msop-decode, kern-steps, kern-layers, kern-stats, gpu-idle, prof-verdict,
         trace-diff, fuse-diff, op-diff]
    words: [{forward: memory}]
  - to: [prof-decode]
    words: [{forward: threads}]
  # Only a program that reads a file shows progress.
  - to: [prof-decode, msop-decode, trace-diff, fuse-diff, op-diff]
    words: [{forward: quiet}]
