package io.rdmaconnect.transport.verbs.ffi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rdmaconnect.transport.linux.CStruct;
import io.rdmaconnect.transport.linux.Errno;
import io.rdmaconnect.transport.linux.Libc;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has the C compiler check every offset, size and constant that the bindings declare. */
class NativeLayoutTest {
  private static final List<String> HEADERS =
      List.of(
          "errno.h",
          "fcntl.h",
          "infiniband/verbs.h",
          "netinet/in.h",
          "poll.h",
          "rdma/rdma_cma.h",
          "stddef.h",
          "sys/mman.h",
          "sys/resource.h",
          "sys/socket.h",
          "sys/un.h",
          "time.h",
          "unistd.h");

  /**
   * The first three end in mutexes, and only libibverbs allocates them. The last grows with each
   * release, but the exported {@code ibv_query_port} fills only its oldest part.
   */
  private static final Set<String> SIZES_VARY =
      Set.of("ibv_context", "ibv_cq", "ibv_qp", "ibv_port_attr");

  @TempDir Path folder;

  @Test
  void everyOffsetSizeAndConstantMatchesTheCHeaders() throws Exception {
    List<String> claims = allClaims();

    assertThat(claims).hasSizeGreaterThan(200);
    assertThat(compilerComplaints("", claims)).isEmpty();
  }

  @Test
  void theyAlsoMatchWithTheLargerMutexOfAarch64() throws Exception {
    String largerMutex = "#include <pthread.h>\n#define pthread_mutex_t struct { long words[6]; }";

    assertThat(compilerComplaints(largerMutex, allClaims())).isEmpty();
  }

  @Test
  void theyAlsoMatchOnceAPortHasMoreAttributes() throws Exception {
    List<String> claims = new ArrayList<>();
    addClaims(Structs.PortAttr.TYPE, claims);
    // This is the last field in rdma-core 44.
    String grown = "#define port_cap_flags2 port_cap_flags2; long added_later";

    assertThat(compilerComplaints(grown, claims)).isEmpty();
  }

  @Test
  void aWrongOffsetWouldBeFound() throws Exception {
    CStruct wrong = new CStruct("ibv_wc", 48);
    wrong.field("byte_len", 16, 4);
    List<String> claims = new ArrayList<>();
    addClaims(wrong, claims);

    assertThat(compilerComplaints("", claims)).contains("byte_len) == 16");
  }

  private static List<String> allClaims() throws ReflectiveOperationException {
    List<String> claims = new ArrayList<>();
    for (Class<?> holder : List.of(Structs.class, Libc.class)) {
      for (Class<?> struct : holder.getDeclaredClasses()) {
        addClaims((CStruct) struct.getDeclaredField("TYPE").get(null), claims);
      }
    }
    for (Class<?> holder : List.of(Ibv.class, Rdma.class, Libc.class, Errno.class)) {
      for (Field field : holder.getDeclaredFields()) {
        if (field.getType() == int.class && !Modifier.isPrivate(field.getModifiers())) {
          claims.add(field.getName() + " == " + field.getInt(null));
        }
      }
    }
    return claims;
  }

  private static void addClaims(CStruct struct, List<String> claims) {
    String type = "struct " + struct.name();
    if (!SIZES_VARY.contains(struct.name())) {
      claims.add("sizeof(%s) == %d".formatted(type, struct.bytes()));
    }
    for (CStruct.Field field : struct.fields()) {
      claims.add("offsetof(%s, %s) == %d".formatted(type, field.name(), field.offset()));
      claims.add("sizeof(((%s *) 0)->%s) == %d".formatted(type, field.name(), field.bytes()));
    }
  }

  private String compilerComplaints(String prelude, List<String> claims) throws Exception {
    List<String> lines = new ArrayList<>(List.of("#define _GNU_SOURCE", prelude));
    HEADERS.forEach(header -> lines.add("#include <" + header + ">"));
    claims.forEach(claim -> lines.add("_Static_assert(%s, \"%s\");".formatted(claim, claim)));
    Path source = Files.write(folder.resolve("claims.c"), lines);
    Process gcc =
        new ProcessBuilder("gcc", "-fsyntax-only", source.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(gcc.getInputStream().readAllBytes(), UTF_8);
    return gcc.waitFor() == 0 ? "" : "gcc failed: " + output;
  }
}
