// Submits fits to the queue, and waits for their models.
import { Queue, QueueEvents } from "bullmq";
import { deserialize, type LinearFit } from "inlier";
import { connection, QUEUE_NAME, type FitJob, type FitResult } from "./fits.js";

const KEEP_SECONDS = 3600;

export class FitClient {
  readonly events = new QueueEvents(QUEUE_NAME, { connection });
  readonly queue = new Queue<FitJob, FitResult>(QUEUE_NAME, {
    connection,
    defaultJobOptions: {
      attempts: 3,
      removeOnComplete: { age: KEEP_SECONDS },
      removeOnFail: { age: KEEP_SECONDS },
    },
  });

  constructor() {
    // Each fit in flight listens to the queue.
    this.queue.setMaxListeners(0);
  }

  async fit(data: FitJob): Promise<{ model: LinearFit; outliers: number[] }> {
    await this.events.waitUntilReady();
    const job = await this.queue.add("fit", data);
    const { model, outliers } = await job.waitUntilFinished(this.events);
    return { model: deserialize(Buffer.from(model, "base64"), "ransacRegression"), outliers };
  }

  async close(): Promise<void> {
    await Promise.all([this.queue.close(), this.events.close()]);
  }
}
