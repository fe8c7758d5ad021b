package io.github.jvol.h5.message;

/** The numbers of the header messages (specification IV.A.2). */
public final class MessageType {
  public static final int NIL = 0x00;
  public static final int DATASPACE = 0x01;
  public static final int LINK_INFO = 0x02;
  public static final int DATATYPE = 0x03;
  public static final int OLD_FILL_VALUE = 0x04;
  public static final int FILL_VALUE = 0x05;
  public static final int LINK = 0x06;
  public static final int EXTERNAL_FILES = 0x07;
  public static final int LAYOUT = 0x08;
  public static final int BOGUS = 0x09;
  public static final int GROUP_INFO = 0x0A;
  public static final int FILTER_PIPELINE = 0x0B;
  public static final int ATTRIBUTE = 0x0C;
  public static final int COMMENT = 0x0D;
  public static final int OLD_MODIFICATION_TIME = 0x0E;
  public static final int SHARED_MESSAGE_TABLE = 0x0F;
  public static final int CONTINUATION = 0x10;
  public static final int SYMBOL_TABLE = 0x11;
  public static final int MODIFICATION_TIME = 0x12;
  public static final int BTREE_K = 0x13;
  public static final int DRIVER_INFO = 0x14;
  public static final int ATTRIBUTE_INFO = 0x15;
  public static final int REFERENCE_COUNT = 0x16;
  public static final int FILE_SPACE_INFO = 0x17;
  public static final int CACHE_IMAGE = 0x18;

  private MessageType() {}

  /** Tells whether the specification defines a type. */
  public static boolean isKnown(int type) {
    return type <= CACHE_IMAGE && type != BOGUS;
  }

  /** Returns what errors call a message of a type. */
  public static String describe(int type) {
    return switch (type) {
      case DATASPACE -> "dataspace message";
      case LINK_INFO -> "link info message";
      case DATATYPE -> "datatype message";
      case OLD_FILL_VALUE, FILL_VALUE -> "fill value message";
      case LINK -> "link message";
      case EXTERNAL_FILES -> "external data files message";
      case LAYOUT -> "data layout message";
      case GROUP_INFO -> "group info message";
      case FILTER_PIPELINE -> "filter pipeline message";
      case ATTRIBUTE -> "attribute message";
      case CONTINUATION -> "continuation message";
      case SYMBOL_TABLE -> "symbol table message";
      case ATTRIBUTE_INFO -> "attribute info message";
      case FILE_SPACE_INFO -> "file space info message";
      case CACHE_IMAGE -> "cache image message";
      default -> "header message";
    };
  }
}
