import { createHmac, hash } from "node:crypto";

/** @param {number} rounds */
function main(rounds) {
  const block = Buffer.from("0123456789abcdef".repeat(65536));
  let digest = Buffer.alloc(0);
  for (let round = 0; round < rounds; round++) {
    digest = createHmac("sha256", digest).update(block).digest();
    digest = Buffer.concat([digest, hash("sha1", block, "buffer")]);
    for (let i = 0; i < 5000; i++) digest = hash("sha256", digest, "buffer");
  }
  console.log(digest.toString("hex"));
}

main(Number(process.argv[2]));
