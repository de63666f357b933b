package mqlet.internal;

/** The XA calls that are about one branch. Rust knows them by their ordinals. */
public enum XaVerb {
    START, END, PREPARE, COMMIT, ROLLBACK, FORGET
}
