import * as Tooltip from "@radix-ui/react-tooltip";
import type { ReactElement } from "react";
import "./overlays.css";

/** Explains its child on hover and on focus. With no text it is silent, and the child keeps its focus. */
export function Hint({ text, children }: { text?: string; children: ReactElement }) {
  return (
    <Tooltip.Root>
      <Tooltip.Trigger asChild>{children}</Tooltip.Trigger>
      {text && (
        <Tooltip.Portal>
          <Tooltip.Content className="hint" sideOffset={6} collisionPadding={8}>
            {text}
          </Tooltip.Content>
        </Tooltip.Portal>
      )}
    </Tooltip.Root>
  );
}
