import type { components } from "./schema";

type Schemas = components["schemas"];

export type Facets = Schemas["Facets"];
export type Hit = Schemas["Hit"];
export type Job = Schemas["Job"];
export type JobItem = Schemas["JobItem"];
export type Label = Schemas["Label"];
export type Model = Schemas["ModelSummary"];
export type NewVote = Schemas["NewVote"];
export type Recognition = Schemas["Recognition"];
export type Recording = Schemas["Recording"];
export type Role = Schemas["Role"];
export type SearchResults = Schemas["Results"];
export type Session = Schemas["Caller"];
export type SoundEvent = Schemas["LabelledEvent"];
