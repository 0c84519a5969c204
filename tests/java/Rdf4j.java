import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.net.*;
import java.util.concurrent.Executors;
import org.eclipse.rdf4j.query.impl.SimpleDataset;
import org.eclipse.rdf4j.query.resultio.sparqljson.SPARQLResultsJSONWriter;
import org.eclipse.rdf4j.repository.sail.SailRepository;
import org.eclipse.rdf4j.rio.RDFFormat;
import org.eclipse.rdf4j.sail.inferencer.fc.SchemaCachingRDFSInferencer;
import org.eclipse.rdf4j.sail.memory.MemoryStore;

/** RDF4J's memory store behind the SPARQL protocol. Arguments: host, port, whether to infer. */
public class Rdf4j {
    static SailRepository repository;

    public static void main(String[] args) throws IOException {
        var store = new MemoryStore();
        boolean infers = Boolean.parseBoolean(args[2]);
        var inferencer = infers ? new SchemaCachingRDFSInferencer(store) : null;
        if (infers) inferencer.setAddInferredStatementsToDefaultContext(true);
        repository = new SailRepository(infers ? inferencer : store);
        repository.init();
        System.setProperty("sun.net.httpserver.nodelay", "true");
        var server = HttpServer.create(new InetSocketAddress(args[0], Integer.parseInt(args[1])), 0);
        server.setExecutor(Executors.newCachedThreadPool());
        server.createContext("/", exchange -> {
            var answer = new ByteArrayOutputStream();
            int status = 200;
            try {
                serve(exchange, answer);
                exchange.getResponseHeaders().set("Content-Type", "application/sparql-results+json");
            } catch (Throwable error) {
                status = 500;
                answer.reset();
                error.printStackTrace(new PrintStream(answer, true));
            }
            exchange.sendResponseHeaders(status, answer.size() == 0 ? -1 : answer.size());
            answer.writeTo(exchange.getResponseBody());
            exchange.close();
        });
        server.start();
    }

    static void serve(HttpExchange exchange, OutputStream answer) throws IOException {
        try (var connection = repository.getConnection()) {
            if (exchange.getRequestURI().getPath().equals("/store")) {
                connection.add(exchange.getRequestBody(), RDFFormat.NQUADS);
                return;
            }
            String query = null;
            boolean inferred = true;
            var dataset = new SimpleDataset();
            for (var pair : new String(exchange.getRequestBody().readAllBytes()).split("&")) {
                var value = URLDecoder.decode(pair.substring(pair.indexOf('=') + 1), "UTF-8");
                if (pair.startsWith("update=")) connection.prepareUpdate(value).execute();
                if (pair.startsWith("query=")) query = value;
                if (pair.equals("infer=false")) inferred = false;
                if (pair.startsWith("default-graph-uri="))
                    dataset.addDefaultGraph(connection.getValueFactory().createIRI(value));
            }
            if (query == null) return;
            var prepared = connection.prepareTupleQuery(query);
            prepared.setIncludeInferred(inferred);
            if (!dataset.getDefaultGraphs().isEmpty()) prepared.setDataset(dataset);
            prepared.evaluate(new SPARQLResultsJSONWriter(answer));
        }
    }
}
