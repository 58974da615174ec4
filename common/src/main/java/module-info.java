import org.jspecify.annotations.NullMarked;

/** The rules that the project's modules share. It is not part of the released interface. */
@NullMarked
module io.rdmaconnect.common {
  requires static transitive org.jspecify;

  exports io.rdmaconnect.common;
  exports io.rdmaconnect.common.config;
  exports io.rdmaconnect.common.sequence;
}
