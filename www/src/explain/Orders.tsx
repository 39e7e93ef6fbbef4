import type { VNode } from "preact";
import catalogue from "#catalogue";
import type { Order, OrderCost } from "#wasm/tacflow.js";
import { isComparing } from "../state/store";

interface OrdersProps {
  costs: OrderCost[];
  current: Order;
  onPick(order: Order): void;
}

/** What each visiting order costs on this program. */
export function Orders({ costs, current, onPick }: OrdersProps): VNode {
  return (
    <table class="orders" aria-label="Visiting orders">
      <thead>
        <tr>
          <th scope="col">Step through</th>
          <th scope="col">Passes</th>
          <th scope="col">Visits</th>
          <th scope="col">
            Sets
            <button
              type="button"
              class="small quiet close"
              aria-label="Stop comparing"
              onClick={() => {
                isComparing.value = false;
              }}
            >
              ×
            </button>
          </th>
        </tr>
      </thead>
      <tbody>
        {costs.map(({ order, passes, visits, same }) => (
          <tr key={order} aria-current={order === current || undefined}>
            <th scope="row">
              <button type="button" class="link" onClick={() => onPick(order)}>
                {catalogue.choices.order.find(({ value }) => value === order)?.label}
              </button>
            </th>
            <td>{passes ?? "–"}</td>
            <td>{visits}</td>
            <td>{same ? "the same" : "not the same"}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
