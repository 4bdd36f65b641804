<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="5" failures="4">
  <testsuite name="glshot" tests="5" failures="4" errors="0">
    <testcase classname="exr-file" name="exr-file" file="out/exr-file.exr" time="0.008">
      <failure type="failed" message="colour or brightness changed 42 times as much as is allowed; 256 differing pixels (100%), largest delta 188, PSNR 7.4 dB, worst region 11,0,5,5">colour or brightness changed 42 times as much as is allowed; 256 differing pixels (100%), largest delta 188, PSNR 7.4 dB, worst region 11,0,5,5&#10;glshot test --images out --golden golden --only exr-file</failure>
      <system-out>
[[ATTACHMENT|report/images/exr-file.combined.png]]
[[ATTACHMENT|report/images/exr-file.expected.png]]
[[ATTACHMENT|report/images/exr-file.actual.png]]
[[ATTACHMENT|report/images/exr-file.diff.png]]
</system-out>
    </testcase>
    <testcase classname="jpg-file" name="jpg-file" file="out/jpg-file.jpg" time="0.008">
      <failure type="failed" message="colour or brightness changed 28 times as much as is allowed; 256 differing pixels (100%), largest delta 131, PSNR 10.8 dB, worst region 8,10,8,6">colour or brightness changed 28 times as much as is allowed; 256 differing pixels (100%), largest delta 131, PSNR 10.8 dB, worst region 8,10,8,6&#10;glshot test --images out --golden golden --only jpg-file</failure>
      <system-out>
[[ATTACHMENT|report/images/jpg-file.combined.png]]
[[ATTACHMENT|report/images/jpg-file.expected.png]]
[[ATTACHMENT|report/images/jpg-file.actual.png]]
[[ATTACHMENT|report/images/jpg-file.diff.png]]
</system-out>
    </testcase>
    <testcase classname="kept" name="kept" file="out/kept.png" time="0.001"/>
    <testcase classname="png-file" name="png-file (golden)" file="out/png-file.png" time="0.004">
      <failure type="failed" message="colour or brightness changed 29 times as much as is allowed; 256 differing pixels (100%), largest delta 128, PSNR 10.8 dB, worst region 0,0,9,9">colour or brightness changed 29 times as much as is allowed; 256 differing pixels (100%), largest delta 128, PSNR 10.8 dB, worst region 0,0,9,9&#10;glshot test --images out --golden golden --only png-file</failure>
      <system-out>
[[ATTACHMENT|report/images/png-file.combined.png]]
[[ATTACHMENT|report/images/png-file.expected.png]]
[[ATTACHMENT|report/images/png-file.actual.png]]
[[ATTACHMENT|report/images/png-file.diff.png]]
</system-out>
    </testcase>
    <testcase classname="png-file" name="png-file (second)" file="out/png-file.png" time="0.001">
      <failure type="missing" message="there is no golden at second/png-file.png">there is no golden at second/png-file.png&#10;glshot test --images out --golden second --only png-file</failure>
      <system-out>
[[ATTACHMENT|report/images/%~74b430c6c588e838/png-file.combined.png]]
[[ATTACHMENT|report/images/%~74b430c6c588e838/png-file.actual.png]]
</system-out>
    </testcase>
  </testsuite>
</testsuites>
