import java.io.File;
import org.semanticweb.HermiT.Reasoner;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.model.AxiomType;
import org.semanticweb.owlapi.model.OWLAxiom;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;

/** Prints what the OWL API, which Protege is built on, makes of each file. */
public class Inspect {
    public static void main(String[] files) throws Exception {
        for (String file : files) {
            OWLOntology ontology =
                OWLManager.createOWLOntologyManager().loadOntologyFromOntologyDocument(new File(file));
            int annotated = 0;
            for (OWLAxiom axiom : ontology.getAxioms(AxiomType.ANNOTATION_ASSERTION)) {
                annotated += axiom.isAnnotated() ? 1 : 0;
            }
            System.out.println("classes=" + ontology.getClassesInSignature().size()
                + " annotated=" + annotated
                + " consistent=" + new Reasoner(ontology).isConsistent()
                + " violations=" + new OWL2DLProfile().checkOntology(ontology).getViolations());
        }
    }
}
