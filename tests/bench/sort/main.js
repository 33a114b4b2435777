let seed = 42;

/** @param {number} limit */
function below(limit) {
  seed = (Math.imul(seed, 1664525) + 1013904223) & 0x7fffffff;
  return ((seed * limit) / 2147483648) | 0;
}

/** @param {number} size */
function main(size) {
  // A typed array sorts faster than an ordinary one with a comparison.
  const numbers = new Int32Array(size);
  for (let i = 0; i < size; i++) numbers[i] = below(4000000);
  const names = [];
  const players = [];
  for (let id = 0; id < Math.floor(size / 4); id++) {
    names.push(`customer-${below(4000000)}`);
    players.push({ id, score: below(10000) });
  }

  numbers.sort();
  names.sort();
  players.sort((a, b) => a.score - b.score);
  for (let tenth = 0; tenth < 10; tenth++) {
    const at = Math.floor((tenth * names.length) / 10);
    console.log(`${numbers[4 * at]} ${names[at]} ${players[at].id}`);
  }
}

main(Number(process.argv[2]));
