<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="2" failures="2">
  <testsuite name="glshot" tests="2" failures="2" errors="0">
    <testcase classname="ring" name="ring/16:9" file="scenes/ring.yaml" time="0.231">
      <failure type="missing" message="there is no golden at golden/ring/16:9.png">there is no golden at golden/ring/16:9.png&#10;glshot render scenes/ring.yaml --shot 16:9 --device software</failure>
      <system-out>
[[ATTACHMENT|shard-2/images/ring/16%3A9.combined.png]]
[[ATTACHMENT|shard-2/images/ring/16%3A9.actual.png]]
</system-out>
    </testcase>
    <testcase classname="ring" name="ring/new" file="scenes/ring.yaml" time="0.145">
      <failure type="missing" message="there is no golden at golden/ring/new.png">there is no golden at golden/ring/new.png&#10;glshot render scenes/ring.yaml --shot new --resolution 24x24 --device software</failure>
      <system-out>
[[ATTACHMENT|shard-2/images/ring/new.combined.png]]
[[ATTACHMENT|shard-2/images/ring/new.actual.png]]
</system-out>
    </testcase>
  </testsuite>
</testsuites>
