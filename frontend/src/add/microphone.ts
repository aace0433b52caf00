export interface Take {
  /** The loudest sample of the last moment, from 0 to 1. */
  level: () => number;
  finish: () => Promise<File>;
  discard: () => void;
}

const REFUSALS: Record<string, string> = {
  NotAllowedError: "The browser has blocked the microphone. Allow it for this page, then try again.",
  NotFoundError: "No microphone was found.",
};

async function openMicrophone(): Promise<MediaStream> {
  if (!window.isSecureContext) throw new Error("Browsers share the microphone only over HTTPS or on localhost.");
  // These filters are made for calls, and remove the very sounds that Earmark listens for.
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  try {
    return await navigator.mediaDevices.getUserMedia({ audio });
  } catch (cause) {
    throw new Error(REFUSALS[(cause as Error).name] ?? "The microphone couldn't be started.", { cause });
  }
}

function fileName(mimeType: string): string {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  const extension = /\/(\w+)/.exec(mimeType)?.[1] ?? "webm";
  return `Recording ${local.slice(0, 10)} ${local.slice(11, 19).replaceAll(":", ".")}.${extension}`;
}

export async function startTake(): Promise<Take> {
  const stream = await openMicrophone();
  const context = new AudioContext();
  const analyser = context.createAnalyser();
  context.createMediaStreamSource(stream).connect(analyser);
  const samples = new Float32Array(analyser.fftSize);

  const recorder = new MediaRecorder(stream);
  // Without a time slice, the recorder hands over everything at once when it stops.
  const recorded = new Promise<Blob>((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
  recorder.start();

  function release() {
    if (recorder.state !== "inactive") recorder.stop();
    stream.getTracks().forEach((track) => track.stop());
    if (context.state !== "closed") void context.close();
  }

  return {
    level() {
      analyser.getFloatTimeDomainData(samples);
      return samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);
    },
    async finish() {
      release();
      const blob = await recorded;
      return new File([blob], fileName(blob.type), { type: blob.type });
    },
    discard: release,
  };
}
