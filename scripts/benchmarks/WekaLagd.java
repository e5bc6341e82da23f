// Prints the least of several timings of Weka's LAGD, in seconds, or inf past the limit.
// Usage: java -cp weka.jar WekaLagd.java DATA.csv ARITIES lagd LIMIT_SECONDS REPEAT_SECONDS
import java.nio.file.*;
import java.util.*;
import weka.classifiers.bayes.BayesNet;
import weka.classifiers.bayes.net.search.local.*;
import weka.core.*;

public class WekaLagd {
    static Instances read(String path, String[] arities) throws Exception {
        FastVector attributes = new FastVector();
        for (int column = 0; column < arities.length; column++) {
            FastVector states = new FastVector();
            for (int state = 0; state < Integer.parseInt(arities[column]); state++) {
                states.addElement("s" + state);
            }
            attributes.addElement(new Attribute("v" + column, states));
        }
        List<String> lines = Files.readAllLines(Path.of(path));
        Instances data = new Instances("data", attributes, lines.size());
        for (String line : lines.subList(1, lines.size())) {
            data.add(new Instance(1, Arrays.stream(line.split(",")).mapToDouble(Double::parseDouble).toArray()));
        }
        data.setClassIndex(0);
        return data;
    }

    // As ours by default: BDeu, an empty start, reversals, two moves ahead in five directions.
    static double time(Instances data) throws Exception {
        LAGDHillClimber search = new LAGDHillClimber();
        search.setScoreType(new SelectedTag(Scoreable.BDeu, LocalScoreSearchAlgorithm.TAGS_SCORE_TYPE));
        search.setInitAsNaiveBayes(false);
        search.setUseArcReversal(true);
        search.setMaxNrOfParents(100000);
        BayesNet network = new BayesNet();
        network.m_Instances = data;
        network.initStructure();
        long started = System.nanoTime();
        search.buildStructure(network, data);
        return (System.nanoTime() - started) / 1e9;
    }

    public static void main(String[] arguments) throws Exception {
        Instances data = read(arguments[0], arguments[1].split(","));
        TimerTask stop = new TimerTask() {
            public void run() {
                System.out.println("inf");
                Runtime.getRuntime().halt(0);
            }
        };
        new Timer(true).schedule(stop, 1000 * Long.parseLong(arguments[3]));
        double least = Double.POSITIVE_INFINITY;
        for (double spent = 0; spent < Double.parseDouble(arguments[4]); ) {
            double seconds = time(data);
            least = Math.min(least, seconds);
            spent += seconds;
        }
        System.out.println(least);
    }
}
