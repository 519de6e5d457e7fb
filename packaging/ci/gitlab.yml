# A pipeline that runs the suite in two shards and merges their reports. Use an image in which your
# adapter runs. The variable WIREPROOF_URL is where you keep the tarball that `make dist` builds.
default:
  image: buildpack-deps:bookworm-curl
  before_script:
    - curl -fsSL "$WIREPROOF_URL" | tar -xz --one-top-level=.wireproof --strip-components=1
    - export PATH="$PWD/.wireproof/bin:$PATH"

suite:
  parallel: 2
  script:
    - >-
      wireproof run --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --known-failures known-failures.txt
      --json "shard-$CI_NODE_INDEX.json" -- ./adapter
  artifacts:
    when: always
    paths: [shard-*.json]

merge:
  needs: [suite]
  when: always
  script:
    - wireproof report shard-*.json --junit junit.xml --html report.html
  artifacts:
    when: always
    expose_as: Wireproof report
    paths: [report.html]
    reports:
      junit: junit.xml
