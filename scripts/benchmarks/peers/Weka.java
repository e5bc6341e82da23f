// Prints "ready", and then the least of several timings of LAGD, on the files of this folder.
// Usage: java -cp weka.jar Weka.java lagd REPEAT_SECONDS
import java.nio.file.*;
import weka.classifiers.bayes.BayesNet;
import weka.classifiers.bayes.net.search.local.*;
import weka.core.*;

public class Weka {
    static Instances read() throws Exception {
        String[] arities = Files.readString(Path.of("arities")).split("\n");
        FastVector attributes = new FastVector();
        for (int column = 0; column < arities.length; column++) {
            FastVector states = new FastVector();
            for (int state = 0; state < Integer.parseInt(arities[column]); state++) {
                states.addElement("s" + state);
            }
            attributes.addElement(new Attribute("v" + column, states));
        }
        byte[] codes = Files.readAllBytes(Path.of("codes"));
        int rows = codes.length / arities.length;
        Instances data = new Instances("data", attributes, rows);
        for (int row = 0; row < rows; row++) {
            double[] values = new double[arities.length];
            for (int column = 0; column < arities.length; column++) {
                values[column] = codes[column * rows + row] & 255;
            }
            data.add(new Instance(1, values));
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
        Instances data = read();
        System.out.println("ready");
        double least = Double.POSITIVE_INFINITY;
        for (double spent = 0; spent < Double.parseDouble(arguments[1]); ) {
            double seconds = time(data);
            least = Math.min(least, seconds);
            spent += seconds;
        }
        System.out.println("seconds " + least);
    }
}
