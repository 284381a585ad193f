// Prints how many errors the Khronos validator finds in each file, and what they are.
const fs = require("fs");
const validator = require("gltf-validator");

(async () => {
  for (const file of process.argv.slice(2)) {
    const { issues } = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)));
    console.log(`${issues.numErrors} errors`);
    for (const issue of issues.messages.filter((each) => each.severity === 0).slice(0, 5)) {
      console.log(`${file}: ${issue.pointer}: ${issue.message}`);
    }
  }
})();
