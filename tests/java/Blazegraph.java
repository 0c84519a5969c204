import com.bigdata.rdf.sail.webapp.BigdataRDFServletContextListener;
import com.bigdata.rdf.sail.webapp.RESTServlet;
import java.net.InetSocketAddress;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.servlet.ServletContextHandler;

/** Blazegraph's own servlet on Jetty. Arguments: host, port, properties file. */
public class Blazegraph {
    public static void main(String[] args) throws Exception {
        var context = new ServletContextHandler();
        context.setInitParameter("propertyFile", args[2]);
        context.setMaxFormContentSize(20_000_000);
        context.addEventListener(new BigdataRDFServletContextListener());
        context.addServlet(RESTServlet.class, "/sparql");
        var server = new Server(new InetSocketAddress(args[0], Integer.parseInt(args[1])));
        server.setHandler(context);
        server.start();
    }
}
