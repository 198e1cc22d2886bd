// Prints the Khronos validator's report on each file as JSON. Usage: node validate.js FILE...
import { readFileSync } from "node:fs";
import validator from "gltf-validator";

const reports = [];
for (const path of process.argv.slice(2)) {
  const report = await validator.validateBytes(new Uint8Array(readFileSync(path)));
  reports.push(report.issues);
}
console.log(JSON.stringify(reports));
