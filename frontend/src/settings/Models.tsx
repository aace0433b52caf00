import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, unwrap } from "../api/client";
import { refresh } from "../api/queryClient";
import { useHasRole } from "../api/session";
import type { Model } from "../api/types";
import { ConfirmButton } from "../ui/ConfirmButton";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Progress } from "../ui/Progress";
import { Skeleton } from "../ui/Skeleton";
import { TextForm } from "../ui/TextForm";

const activate = (body: { name: string } | { folder: string }) => unwrap(api.PUT("/api/v1/models/active", { body }));
const changesModels = { onSuccess: () => refresh("models", "jobs"), meta: { showsOwnError: true } };

function SwitchedNotice() {
  return (
    <Notice>
      Switched. The library is analysed again in the background; see <Link href="/activity">Activity</Link>.
    </Notice>
  );
}

function ModelRow({ model, canChange }: { model: Model; canChange: boolean }) {
  const { name } = model;
  const download = useMutation({
    mutationFn: () => unwrap(api.POST("/api/v1/models/{name}/fetch", { params: { path: { name } } })),
    ...changesModels,
  });
  const use = useMutation({ mutationFn: () => activate({ name }), ...changesModels });
  const isBusy = download.isPending || use.isPending;
  const size = `${Math.round(model.download_mb)} MB`;
  return (
    <li className="stack tight">
      <div className="row spread">
        <div className="described">
          <div className="row">
            <h3>{name}</h3>
            {model.active && <span className="badge good">In use</span>}
          </div>
          <p className="small">{model.description}</p>
          <p className="muted small">
            {model.licence} · {model.fetched ? "ready to use" : `${size} to download`}
          </p>
        </div>
        {canChange && !model.active && (
          <div className="row" role="group" aria-label={name}>
            {!model.fetched && (
              <button className="button" disabled={isBusy} onClick={() => download.mutate()}>
                Download
              </button>
            )}
            <ConfirmButton action="Switch" question={`Switch to ${name}?`} disabled={isBusy} onConfirm={use.mutate}>
              {!model.fetched && `It is downloaded first (${size}). `}
              Every recording is analysed again in the background. Search keeps answering, and no vote is lost.
            </ConfirmButton>
          </div>
        )}
      </div>
      {isBusy && <Progress label={`Preparing ${name}`} />}
      <ErrorNotice error={use.error ?? download.error} />
      {use.isSuccess && model.active && <SwitchedNotice />}
    </li>
  );
}

export function Models() {
  const isOwner = useHasRole("owner");
  const models = useQuery({ queryKey: ["models"], queryFn: () => unwrap(api.GET("/api/v1/models")) });
  const folder = useMutation({ mutationFn: (path: string) => activate({ folder: path }), ...changesModels });
  return (
    <section className="card stack tight">
      <h2>Sound model</h2>
      <p className="muted small">The model decides which sounds Earmark can recognise, and how well.</p>
      {models.isPending && <Skeleton rows={1} />}
      <ErrorNotice error={models.error} />
      <ul className="divided">
        {models.data?.models.map((model) => (
          <ModelRow key={model.name} model={model} canChange={isOwner} />
        ))}
        {isOwner && (
          <li className="stack tight">
            <TextForm
              label="Or a model folder on the server"
              placeholder="~/Models/my-tagger"
              action="Use folder"
              mutation={folder}
            />
            {folder.isSuccess && <SwitchedNotice />}
          </li>
        )}
      </ul>
    </section>
  );
}
