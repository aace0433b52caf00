import type { components } from "./schema";

type Schemas = components["schemas"];

export type Aspects = Schemas["Aspects"];
export type Description = Schemas["Description"];
export type Detection = Schemas["Detection"];
export type Example = Schemas["Example"];
export type Facets = Schemas["Facets"];
export type FileExample = Schemas["FileExample"];
export type Hit = Schemas["Results"]["hits"][number];
export type Job = Schemas["Job"];
export type JobItem = Schemas["JobItem"];
export type Label = Schemas["Label"];
export type Listener = Schemas["Rating"]["listener"];
export type Listing = Schemas["Listing"];
export type Model = Schemas["ModelSummary"];
export type NewVote = Schemas["NewVote"];
export type OnsetFormat = Schemas["Format"];
export type OnsetScore = Schemas["Score"];
export type PrecisionReport = Schemas["PrecisionReport"];
export type Quality = Schemas["QualityRatings"]["quality"];
export type Recognition = Schemas["Recognition"];
export type Recording = Schemas["Recording"];
export type Role = Schemas["Role"];
export type SearchResults = Schemas["Results"];
export type Session = Schemas["Caller"];
export type SimilarHit = Schemas["SimilarHit"];
export type SoundEvent = Schemas["LabelledEvent"];
