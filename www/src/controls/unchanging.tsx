import { dequal } from "dequal/lite";
import { Component, type ComponentType, type VNode } from "preact";

/**
 * A component that is not drawn again for props that equal its last. Every answer is new objects,
 * though most of what it describes is as it was.
 */
export function unchanging<P extends object>(Draw: (props: P) => VNode): ComponentType<P> {
  return class extends Component<P> {
    override shouldComponentUpdate(next: P): boolean {
      return !dequal(this.props, next);
    }

    render(): VNode {
      return <Draw {...this.props} />;
    }
  };
}
