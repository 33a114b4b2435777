/** @typedef {{ sku: string, quantity: number, price: number }} Item */
/** @typedef {{ id: number, customer: string, note: string | null, paid: boolean, items: Item[] }} Order */

let seed = 42;

/** @param {number} limit */
function below(limit) {
  seed = (Math.imul(seed, 1664525) + 1013904223) & 0x7fffffff;
  return ((seed * limit) / 2147483648) | 0;
}

/** @param {number} id */
function makeOrder(id) {
  /** @type {Order} */
  const order = { id, customer: `Customer number ${below(100000)}`, note: null, paid: below(2) === 1, items: [] };
  if (below(4) === 0) order.note = 'Ring "twice",\nthen wait';
  for (let left = 1 + below(5); left > 0; left--) {
    const sku = `WO-${below(10000)}`;
    const quantity = 1 + below(9);
    order.items.push({ sku, quantity, price: (10 * below(9999) + 5) / 100 });
  }
  return order;
}

/** @param {number} count */
function main(count) {
  const orders = Array.from({ length: count }, (_, id) => makeOrder(id));

  let bytes = 0;
  let notes = 0;
  let total = 0;
  for (let round = 0; round < 10; round++) {
    const text = JSON.stringify(orders);
    bytes += text.length;
    /** @type {Order[]} */
    const decoded = JSON.parse(text);
    for (const order of decoded) {
      if (order.note !== null) notes++;
      for (const item of order.items) total += item.price * item.quantity;
    }
  }
  console.log(`bytes ${bytes} notes ${notes} total ${total.toFixed(2)}`);
}

main(Number(process.argv[2]));
