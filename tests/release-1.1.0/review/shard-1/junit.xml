<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="2" failures="1">
  <testsuite name="glshot" tests="2" failures="1" errors="0">
    <testcase classname="ring" name="ring/kept" file="scenes/ring.yaml" time="0.169"/>
    <testcase classname="ring" name="ring/changed" file="scenes/ring.yaml" time="0.190">
      <failure type="failed" message="colour or brightness changed 4.1 times as much as is allowed; 316 differing pixels (54.9%), largest delta 45, PSNR 22.1 dB, worst region 19,19,5,5">colour or brightness changed 4.1 times as much as is allowed; 316 differing pixels (54.9%), largest delta 45, PSNR 22.1 dB, worst region 19,19,5,5&#10;glshot render scenes/ring.yaml --shot changed --resolution 24x24 --device software</failure>
      <system-out>
[[ATTACHMENT|shard-1/images/ring/changed.combined.png]]
[[ATTACHMENT|shard-1/images/ring/changed.expected.png]]
[[ATTACHMENT|shard-1/images/ring/changed.actual.png]]
[[ATTACHMENT|shard-1/images/ring/changed.diff.png]]
</system-out>
    </testcase>
  </testsuite>
</testsuites>
