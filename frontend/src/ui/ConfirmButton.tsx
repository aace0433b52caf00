import { type ReactNode, useState } from "react";
import { Dialog } from "./Dialog";

interface Props {
  /** The verb on both the button and its confirmation. */
  action: string;
  question: string;
  onConfirm: () => void;
  disabled?: boolean;
  children: ReactNode;
}

export function ConfirmButton({ action, question, onConfirm, disabled, children }: Props) {
  const [isAsking, setAsking] = useState(false);
  const close = () => setAsking(false);
  function confirm() {
    close();
    onConfirm();
  }
  return (
    <>
      <button className="button" disabled={disabled} onClick={() => setAsking(true)}>
        {action}
      </button>
      {isAsking && (
        <Dialog title={question} onClose={close}>
          <p className="muted">{children}</p>
          <div className="row end">
            <button className="button" onClick={close}>
              Cancel
            </button>
            <button className="button primary" onClick={confirm}>
              {action}
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}
