/** A thin bar. Without a fraction it shows that work is going on, but not how much is left. */
export function Progress({ label, fraction }: { label: string; fraction?: number }) {
  const percent = fraction === undefined ? undefined : Math.round(fraction * 100);
  return (
    <div className="bar" role="progressbar" aria-label={label} aria-valuenow={percent}>
      <span className={percent === undefined ? "roaming" : ""} style={{ width: `${percent ?? 30}%` }} />
    </div>
  );
}
