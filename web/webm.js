// A recorder writes a WebM as a stream, with no duration and no index, and players cannot seek in that.

import { BlobSource, BufferTarget, EncodedAudioPacketSource, EncodedPacketSink, EncodedVideoPacketSource, Input, Output, WEBM, WebMOutputFormat } from "mediabunny";

/** Copies the picture and the sound into a file that has both. Nothing is encoded again. @param {Blob} stream @returns {Promise<Blob>} */
export async function withDuration(stream) {
  const input = new Input({ source: new BlobSource(stream), formats: [WEBM] });
  const output = new Output({ format: new WebMOutputFormat(), target: new BufferTarget() });
  const [video, audio] = await Promise.all([input.getPrimaryVideoTrack(), input.getPrimaryAudioTrack()]);
  const [videoConfig, audioConfig] = await Promise.all([video?.getDecoderConfig(), audio?.getDecoderConfig()]);
  if (!video || !audio || !videoConfig || !audioConfig) throw new Error("the recorder has left out the picture or the sound");
  const [picture, sound] = [new EncodedVideoPacketSource("vp8"), new EncodedAudioPacketSource("opus")];
  output.addVideoTrack(picture);
  output.addAudioTrack(sound);
  await output.start();
  for await (const packet of new EncodedPacketSink(video).packets()) await picture.add(packet, { decoderConfig: videoConfig });
  for await (const packet of new EncodedPacketSink(audio).packets()) await sound.add(packet, { decoderConfig: audioConfig });
  await output.finalize();
  return new Blob([output.target.buffer ?? ""], { type: stream.type });
}
