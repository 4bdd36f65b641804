// The value of `glshot accept --seen`, which report/seen.h describes.

// The table of CRC-64/XZ, in halves, since BigInt would be slow for thousands of tests.
const CRC_TABLE = Array.from({ length: 256 }, (_, byte) => {
  let crc = BigInt(byte);
  for (let bit = 0; bit < 8; bit++) crc = crc >> 1n ^ (crc & 1n ? 0xc96c5795d7870f42n : 0n);
  return { high: Number(crc >> 32n) | 0, low: Number(crc & 0xffffffffn) | 0 };
});

function checksumOf(text) {
  let high = ~0, low = ~0;
  for (const byte of new TextEncoder().encode(text)) {
    const entry = CRC_TABLE[(low ^ byte) & 255];
    low = (low >>> 8 | high << 24) ^ entry.low;
    high = high >>> 8 ^ entry.high;
  }
  return [high, low].map((half) => (~half >>> 0).toString(16).padStart(8, "0")).join("");
}

// An earlier release's result has no digest.
const identityOf = (test) => test.digest ?? test.checksum ?? test.message;

// The reader may have seen either picture of a test that was replaced, so no report must match.
function seenCheck(wanted) {
  return checksumOf(results.tests.filter((test) => wanted.has(test))
    .map((test) => `${test.name}\0${goldenFolder(test)}\0${state.replaced.has(test) ? "replaced" : identityOf(test)}\0`).join(""));
}

function seenRuns(wanted) {
  const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_", runs = [1];
  for (const test of results.tests.filter(isTaken)) {
    if (wanted.has(test) === (runs.length % 2 === 0)) runs[runs.length - 1]++;
    else runs.push(1);
  }
  if (runs.length % 2) runs.pop();
  const bits = runs.map((run) => run.toString(2)).map((binary) => binary.padStart(2 * binary.length - 1, "0")).join("");
  return bits.replace(/.{1,6}/g, (six) => DIGITS[parseInt(six.padEnd(6, "0"), 2)]);
}
