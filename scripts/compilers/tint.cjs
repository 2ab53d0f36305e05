// Passes WGSL files through Tint, the compiler in Dawn. Usage: node tint.cjs DAWN_NODE FILE...

const { readFileSync } = require("node:fs");

const [dawn, ...files] = process.argv.slice(2);
// Dawn stops working once this is collected.
globalThis.gpu = require(dawn).create(["backend=null"]);

async function main() {
  const device = await (await gpu.requestAdapter()).requestDevice();
  let hasFailed = false;
  for (const file of files) {
    device.pushErrorScope("validation");
    const module = device.createShaderModule({ code: readFileSync(file, "utf8") });
    device.createComputePipeline({ layout: "auto", compute: { module } });
    const error = await device.popErrorScope();
    if (error) {
      hasFailed = true;
      console.log(`tint rejects ${file}\n${error.message}`);
    }
  }
  process.exit(Number(hasFailed));
}

process.exitCode = 2;
main();
