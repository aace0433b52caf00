import "./descriptors.css";

import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { api, unwrap } from "../api/client";
import { BUSY_POLL_MS, isNotAnalysedYet } from "../api/library";
import { fileKey, sendFiles } from "../api/sendFiles";
import type { Description, Recording } from "../api/types";
import { Facts } from "../ui/Facts";
import { ErrorNotice } from "../ui/Notice";
import { Progress } from "../ui/Progress";
import { saveFile } from "../ui/saveFile";
import { factsOf, type Profile, profilesOf } from "./readings";

function Bars({ name, values, ticks, peak }: Profile) {
  const fullScale = Math.max(...values) || 1;
  return (
    <figure className="profile">
      <figcaption className="small">{name}</figcaption>
      <div className="profile-bars" role="img" aria-label={`${name}: ${peak}`}>
        {values.map((value, index) => (
          <span key={index} data-peak={value === fullScale} style={{ height: `${(value / fullScale) * 100}%` }} />
        ))}
      </div>
      <div className="profile-ticks muted" aria-hidden>
        {ticks.map((tick, index) => (
          <span key={index}>{tick}</span>
        ))}
      </div>
    </figure>
  );
}

function Descriptors({ query, name }: { query: UseQueryResult<Description>; name: string }) {
  const description = query.data;
  const isWaiting = query.isPending || isNotAnalysedYet(query.error);
  const save = () => saveFile(new Blob([JSON.stringify(description)]), `${name}.descriptors.json`);
  return (
    <section className="card stack tight" aria-label="Descriptors">
      <div className="row spread">
        <h2>How it sounds</h2>
        {description && (
          <button className="button" onClick={save}>
            <Download /> All nine descriptors
          </button>
        )}
      </div>
      {!description && (isWaiting ? <Progress label="Measuring" /> : <ErrorNotice error={query.error} />)}
      {description && (
        <div className="descriptors">
          <Facts facts={factsOf(description)} />
          {profilesOf(description).map((profile) => (
            <Bars key={profile.name} {...profile} />
          ))}
        </div>
      )}
    </section>
  );
}

export function RecordingDescriptors({ recording: { id, title } }: { recording: Recording }) {
  const query = useQuery({
    queryKey: ["descriptors", id],
    queryFn: () => unwrap(api.GET("/api/v1/descriptors/{recording_id}", { params: { path: { recording_id: id } } })),
    refetchInterval: ({ state }) => isNotAnalysedYet(state.error) && 2 * BUSY_POLL_MS,
  });
  return <Descriptors query={query} name={title} />;
}

export function FileDescriptors({ file }: { file: File }) {
  const query = useQuery({
    queryKey: ["file-descriptors", fileKey(file)],
    queryFn: () => sendFiles<Description>("/api/v1/describe", { file: [file] }),
    staleTime: Infinity,
  });
  return <Descriptors query={query} name={file.name} />;
}
