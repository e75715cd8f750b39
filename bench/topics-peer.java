import cc.mallet.topics.ParallelTopicModel;
import cc.mallet.types.*;
import java.io.*;
import java.lang.management.ManagementFactory;
import java.util.logging.Level;

/** Reads a document a line, and prints the processor seconds of MALLET's sampling loop alone. */
class TopicsPeer {
  public static void main(String[] args) throws IOException {
    int topics = Integer.parseInt(args[0]);
    double alpha = Double.parseDouble(args[1]);
    double beta = Double.parseDouble(args[2]);
    int sweeps = Integer.parseInt(args[3]);
    int runs = Integer.parseInt(args[4]);

    Alphabet alphabet = new Alphabet();
    InstanceList documents = new InstanceList(alphabet, null);
    new BufferedReader(new InputStreamReader(System.in)).lines().forEach(line -> {
      FeatureSequence words = new FeatureSequence(alphabet);
      for (String word : line.split(" ")) words.add(word);
      documents.add(new Instance(words, null, null, null));
    });

    ParallelTopicModel.logger.setLevel(Level.OFF);
    var clock = ManagementFactory.getThreadMXBean();
    long quickest = Long.MAX_VALUE;
    for (int run = 0; run < runs; run++) {
      ParallelTopicModel model = new ParallelTopicModel(topics, topics * alpha, beta);
      model.setRandomSeed(1);
      model.addInstances(documents);
      model.setNumThreads(1);
      model.setNumIterations(sweeps);
      model.setOptimizeInterval(0);
      model.setTopicDisplay(0, 0);
      model.printLogLikelihood = false;
      long start = clock.getCurrentThreadCpuTime();
      model.estimate();
      quickest = Math.min(quickest, clock.getCurrentThreadCpuTime() - start);
    }
    System.out.println(quickest / 1e9);
  }
}
