import { appendFileSync, createReadStream, rmSync, writeFileSync } from "node:fs";

let seed = 42;

/** @param {number} limit */
function below(limit) {
  seed = (Math.imul(seed, 1664525) + 1013904223) & 0x7fffffff;
  return ((seed * limit) / 2147483648) | 0;
}

function blockOfLines() {
  const methods = ["GET", "POST", "PUT", "DELETE"];
  let block = "";
  for (let i = 0; i < 1000; i++) {
    const method = methods[below(4)];
    block += `10.0.0.${below(256)} ${method} /catalogue/item/${below(100000)} ${below(9000)}\n`;
  }
  return block;
}

/** @param {number} blocks */
async function main(blocks) {
  const path = "lines.log";
  const block = blockOfLines();
  writeFileSync(path, "");
  for (let i = 0; i < blocks; i++) appendFileSync(path, block);

  let total = 0;
  let posts = 0;
  let bytes = 0;
  let rest = "";
  // Splitting chunks is faster than `node:readline`.
  for await (const chunk of createReadStream(path, "utf8")) {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      const fields = line.split(" ");
      total++;
      if (fields[1] === "POST") posts++;
      bytes += Number(fields[3]);
    }
  }
  rmSync(path);
  console.log(`lines ${total} posts ${posts} bytes ${bytes}`);
}

main(Number(process.argv[2]));
